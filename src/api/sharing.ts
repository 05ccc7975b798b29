export const sharingSpec = {};
export const sharingStatus = {};
export const sharingConfig = {};
