export interface VectorTables {}
