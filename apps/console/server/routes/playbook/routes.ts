export const playbookRoutes = {};
