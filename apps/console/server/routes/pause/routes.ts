export const pauseRoutes = {};
