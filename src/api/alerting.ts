export const alertingSpec = {};
export const alertingStatus = {};
export const alertingConfig = {};
