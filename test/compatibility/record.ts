import { addToReleased } from './released';
import { currentSurface } from './surface';

addToReleased(currentSurface());
