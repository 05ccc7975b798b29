export const learningSpec = {};
export const learningStatus = {};
export const learningConfig = {};
