import { Readable } from 'node:stream';
import { Controller, Get, Query, StreamableFile } from '@nestjs/common';
import { reportQuerySchema, type Report, type ReportQuery } from '../../libs/contracts/reports.js';
import { reportCsv } from '../../libs/report/csv.js';
import { ReportsService } from './reports.service.js';

@Controller('v1')
export class ReportsController {
  constructor(private readonly reports: ReportsService) {}

  @Get('reports')
  async report(@Query({ schema: reportQuerySchema }) query: ReportQuery): Promise<Report | StreamableFile> {
    const report = await this.reports.report(query);
    if (query.format === 'json') return report;
    const content =
      query.format === 'csv'
        ? reportCsv(report)
        : (await import('../../libs/report/page.js')).reportPage(report);
    return new StreamableFile(Readable.from(content, { objectMode: false }), {
      type: `text/${query.format}; charset=utf-8`,
    });
  }
}
