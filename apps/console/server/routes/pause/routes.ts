import { pauseList } from './list';
import { pauseResume } from './resume';
import { pauseStart } from './start';

export const pauseRoutes = { list: pauseList, resume: pauseResume, start: pauseStart };
