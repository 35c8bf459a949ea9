export const budgetRoutes = {};
