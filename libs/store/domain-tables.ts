export interface DomainTables {}
