export const insightRoutes = {};
