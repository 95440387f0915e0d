import { z } from 'zod';

// zod tries `new Function` as it builds a schema, which the page's policy forbids and reports.
z.config({ jitless: true });
