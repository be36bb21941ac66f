export interface ErasureTables {}
