export const outsideSpec = {};
export const outsideStatus = {};
export const outsideConfig = {};
