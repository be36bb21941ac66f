import { Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import {
  correctionRequestSchema,
  type CorrectionRequest,
  type CorrectionResult,
} from '../../libs/contracts/corrections.js';
import { directionSelectorSchema, type DirectionSelector } from '../../libs/contracts/directions.js';
import {
  glossaryQuerySchema,
  termAdditionSchema,
  termRemovalSchema,
  type GlossaryChange,
  type GlossaryCheck,
  type GlossaryQuery,
  type GlossaryView,
  type TermAddition,
  type TermRemoval,
} from '../../libs/contracts/glossary.js';
import { CorrectionsService } from './corrections.service.js';
import { GlossaryService } from './glossary.service.js';

@Controller('v1')
export class KnowledgeController {
  constructor(
    private readonly corrections: CorrectionsService,
    private readonly glossary: GlossaryService,
  ) {}

  @Post('corrections')
  @HttpCode(200)
  correct(@Body({ schema: correctionRequestSchema }) request: CorrectionRequest): Promise<CorrectionResult> {
    return this.corrections.add(request);
  }

  @Get('glossary')
  listTerms(@Query({ schema: glossaryQuerySchema }) query: GlossaryQuery): Promise<GlossaryView> {
    return this.glossary.list(query);
  }

  @Post('glossary')
  @HttpCode(200)
  addTerms(@Body({ schema: termAdditionSchema }) request: TermAddition): Promise<GlossaryChange> {
    return this.glossary.add(request);
  }

  @Post('glossary/removals')
  @HttpCode(200)
  removeTerm(@Body({ schema: termRemovalSchema }) request: TermRemoval): Promise<GlossaryChange> {
    return this.glossary.remove(request);
  }

  @Get('glossary/contradictions')
  checkTerms(
    @Query({ schema: directionSelectorSchema }) selector: DirectionSelector,
  ): Promise<GlossaryCheck> {
    return this.glossary.check(selector);
  }
}
