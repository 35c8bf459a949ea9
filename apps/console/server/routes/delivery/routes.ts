export const deliveryRoutes = {};
