import { Module } from '@nestjs/common';
import { CorrectionsService } from './corrections.service.js';
import { GlossaryService } from './glossary.service.js';
import { KnowledgeEdits } from './knowledge-edits.js';
import { KnowledgeController } from './knowledge.controller.js';

/** What a domain knows without training: its glossary and its corrections. */
@Module({
  controllers: [KnowledgeController],
  providers: [CorrectionsService, GlossaryService, KnowledgeEdits],
})
export class KnowledgeModule {}
