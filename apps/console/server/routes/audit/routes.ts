export const auditRoutes = {};
