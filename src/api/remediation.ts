export const remediationSpec = {};
export const remediationStatus = {};
export const remediationConfig = {};
