import { blobUpload } from './upload';

export const blobRoutes = { upload: blobUpload };
