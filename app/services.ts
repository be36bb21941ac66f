import type { Type } from '@nestjs/common';

/** Loaded on demand, so that a process pays only for the services that it runs. */
const LOADERS = {
  gateway: async () => (await import('../services/gateway/gateway.module.js')).GatewayModule,
  ingestion: async () => (await import('../services/ingestion/ingestion.module.js')).IngestionModule,
  embedding: async () => (await import('../services/embedding/embedding.module.js')).EmbeddingModule,
  selection: async () => (await import('../services/selection/selection.module.js')).SelectionModule,
  trainer: async () => (await import('../services/trainer/trainer.module.js')).TrainerModule,
  evaluator: async () => (await import('../services/evaluator/evaluator.module.js')).EvaluatorModule,
  translator: async () => (await import('../services/translator/translator.module.js')).TranslatorModule,
};

export type ServiceName = keyof typeof LOADERS;

export function loadServices(names: readonly ServiceName[]): Promise<Type[]> {
  return Promise.all(names.map((name) => LOADERS[name]()));
}
