export const projectRoutes = {};
