export const PICTURE_SCHEME = 'deskhand';
