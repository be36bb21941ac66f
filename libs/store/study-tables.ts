export interface StudyTables {}
