export const fitRoutes = {};
