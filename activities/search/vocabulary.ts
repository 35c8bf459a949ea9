import { termsOf } from './terms';

/** They could be said of almost any capability, so they cannot make a hit by themselves. */
export const vagueTerms: ReadonlySet<string> = new Set(
  termsOf(`get find show retrieve fetch obtain gather information info details data related relevant
    good best great new make based various different available include offer allow way see look try
    go well current`),
);

/** Words that the authors of tools and their users put for one another. */
const alike = [
  'create add make generate 创建 新建 添加',
  'delete remove erase 删除 移除',
  'update change edit modify 更新 修改 编辑',
  'search find lookup grep 搜索 查找 查询',
  'read view open 读取 查看',
  'write save store 写入 保存',
  'run execute 运行 执行',
  'check verify validate 检查 验证',
  'calculate compute 计算',
  'send post 发送',
  'email mail 邮件',
  'folder directory 目录',
  'file document 文件',
  'image picture photo 图片',
  'issue ticket bug 工单',
  'website site webpage 网站',
  'url link 链接',
  'branch 分支',
  'merge 合并',
  'push 推送',
  'comment 评论',
  'export 导出',
].map((group) => termsOf(group).filter((term) => term.length > 1));

const synonyms = new Map<string, string[]>();
for (const group of alike) {
  for (const term of group) synonyms.set(term, [...(synonyms.get(term) ?? []), ...group]);
}

const SHORTEST_PREFIX = 4;

/** For a term, the known ones that mean much the same: synonyms, and "repo" for "repository". */
export function relativesAmong(known: Iterable<string>): (term: string) => string[] {
  const byHead = new Map<string, string[]>();
  for (const term of known) {
    if (term.length < SHORTEST_PREFIX) continue;
    const head = term.slice(0, SHORTEST_PREFIX);
    const family = byHead.get(head) ?? [];
    family.push(term);
    byHead.set(head, family);
  }
  return (term) => {
    const family = byHead.get(term.slice(0, SHORTEST_PREFIX)) ?? [];
    const kin = family.filter((other) => other.startsWith(term) || term.startsWith(other));
    return [...kin, ...(synonyms.get(term) ?? [])].filter((other) => other !== term);
  };
}
