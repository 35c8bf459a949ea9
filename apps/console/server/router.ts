import { authLink } from './routes/auth/link';
import { authLogin } from './routes/auth/login';
import { authMe } from './routes/auth/me';
import { authSignIn } from './routes/auth/sign-in';
import { authSignOut } from './routes/auth/sign-out';
import { blobUpload } from './routes/blob/upload';
import { definitionApply } from './routes/definition/apply';
import { definitionDelete } from './routes/definition/delete';
import { definitionList } from './routes/definition/list';
import { gateList } from './routes/gate/list';
import { gateShow } from './routes/gate/show';
import { gateSnooze } from './routes/gate/snooze';
import { gateVote } from './routes/gate/vote';
import { goalCancel } from './routes/goal/cancel';
import { goalList } from './routes/goal/list';
import { goalRevert } from './routes/goal/revert';
import { goalRunAgain } from './routes/goal/run-again';
import { goalShow } from './routes/goal/show';
import { goalSubmit } from './routes/goal/submit';
import { goalText } from './routes/goal/text';
import { receiptKey } from './routes/receipt/key';
import { receiptShow } from './routes/receipt/show';
import { router } from './trpc';

export const appRouter = router({
  auth: { me: authMe, link: authLink, login: authLogin, signIn: authSignIn, signOut: authSignOut },
  blob: { upload: blobUpload },
  definition: { apply: definitionApply, list: definitionList, delete: definitionDelete },
  gate: { list: gateList, show: gateShow, vote: gateVote, snooze: gateSnooze },
  goal: {
    submit: goalSubmit,
    list: goalList,
    show: goalShow,
    cancel: goalCancel,
    revert: goalRevert,
    runAgain: goalRunAgain,
    text: goalText,
  },
  receipt: { show: receiptShow, key: receiptKey },
});

export type AppRouter = typeof appRouter;
