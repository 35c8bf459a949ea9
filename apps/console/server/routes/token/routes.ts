export const tokenRoutes = {};
