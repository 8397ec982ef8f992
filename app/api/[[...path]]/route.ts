import { methods } from '@/lib/server/methods';

// What no other route matches is an error of the API, and not a page.
export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods();
