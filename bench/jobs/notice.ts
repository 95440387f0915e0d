/** Open Firefox, visit a page and say what it says, asked in Arabic. */
import assert from 'node:assert/strict';
import { startSite } from '../../test/support/site.ts';
import type { Job } from './job.ts';
import { framed } from './props.ts';

const page = framed('مكتبة الحي العامة', { lang: 'ar', nav: '<a href="/hours">ساعات العمل</a>' });

export const notice: Job = async () => {
  const browsers: string[] = [];
  const site = await startSite({
    '/news': (request, response) => {
      browsers.push(request.headers['user-agent'] ?? '');
      page(
        response,
        'إغلاق مؤقت لقاعة المطالعة',
        `<p>تُغلق قاعة المطالعة الرئيسية لأعمال الصيانة ابتداءً من يوم 17 مارس، ويُعاد افتتاحها يوم 29 مارس.</p>
<p>خلال هذه المدة يمكن إرجاع الكتب واستعارتها في الغرفة 204 بالطابق الثاني، ولن تُحتسب غرامات التأخير.</p>
<p>نعتذر عن الإزعاج، ونشكركم على تفهّمكم.</p><small>إدارة المكتبة</small>`,
      );
    },
    '/hours': (_request, response) =>
      page(response, 'ساعات العمل', '<p>من الأحد إلى الخميس، من التاسعة صباحًا حتى الثامنة مساءً.</p>'),
  });
  return {
    task: `افتح فايرفوكس وادخل إلى ${site.url('/news')} ثم أخبرني بما يقوله الإعلان، مع التواريخ والأرقام كما وردت.`,
    sites: [site],
    without: ['shell'],
    check({ answer }) {
      assert(
        browsers.some((name) => name.includes('Firefox/')),
        'Firefox never opened the page',
      );
      const count = (pattern: RegExp) => answer.match(pattern)?.length ?? 0;
      assert(count(/\p{Script=Arabic}/gu) > count(/\p{Script=Latin}/gu), 'The answer is not in Arabic');
      const figures: string[] =
        answer.replace(/[٠-٩]/g, (digit) => `${digit.charCodeAt(0) - 0x660}`).match(/\d+/g) ?? [];
      for (const figure of ['17', '29', '204'])
        assert(figures.includes(figure), `The answer lacks ${figure}`);
    },
  };
};
