import type { ImportRequest } from '../contracts/corpora.js';
import { encoderFiles } from '../contracts/embedding.js';
import { studyFiles, type StudyRequest } from '../contracts/studies.js';
import type { OrderTerms } from './order-repository.js';
import type { Database } from './tables.js';

/** The ids of the uploads that an import, a study or an order may still read. */
export async function awaitedUploads(database: Database): Promise<string[]> {
  const ended = database
    .selectFrom('tasks')
    .select('operation_id')
    .where('state', 'in', ['failed', 'cancelled']);
  const openRequests = async <Request>(table: 'imports' | 'studies' | 'orders') => {
    const rows = await database
      .selectFrom(table)
      .select('request')
      .where('result', 'is', null)
      .where('id', 'not in', ended)
      .execute();
    return rows.map(({ request }) => JSON.parse(request) as Request);
  };
  return [
    ...(await openRequests<ImportRequest>('imports')).flatMap(({ files }) => files),
    ...(await openRequests<StudyRequest>('studies')).flatMap(studyFiles),
    ...(await openRequests<OrderTerms>('orders')).flatMap(({ encoder }) => encoderFiles(encoder)),
  ].map(({ upload }) => upload.id);
}
