const grammar = `a about above after again against all along already also although am among an and
another any anybody anyone anything are around as at be because been before being below between both
but by can cannot could did do does doing done during each either else etc even ever every few for
from further had has have having he her here hers herself him himself his how however i if in into is
it its itself just may me might more most much must my myself neither no nor not of on once one only
onto or other others our ours ourselves own per quite rather really same shall she should since so
some somebody someone something such than that the their theirs them themselves then there these they
this those though through thus to too toward towards until upon us very via was we were what whatever
when where whether which while who whom whose why will with within without would yet you your yours
yourself d ll m re s t ve aren couldn didn doesn don hasn haven isn shouldn wasn weren won wouldn`;

/** How people ask, whatever they ask for. */
const manners = `please kindly thanks thank hello hi hey want wants wanted need needs needed like wish
able possible let lets tell give help assist assistance provide know wondering interested curious
trying looking appreciate additionally finally lastly firstly secondly afterwards furthermore moreover
specifically specific particular regarding tool tools plugin use using`;

const chinese = '的 了 吗 呢 吧 啊 我 你 您 请 帮 把 给 是 在 和 与 及 或 这 那 个 些 一 想 要';

export const stopWords: ReadonlySet<string> = new Set(
  `${grammar} ${manners} ${chinese}`.split(/\s+/),
);
