/** Our own pages, with controls of kinds that have gone wrong on other sites. */
import { startSite } from '../../../test/support/site.ts';
import type { App, State } from '../../apps/app.ts';
import { framed } from '../../jobs/props.ts';
import { certain, click, first, harmless, OK, risky, scene, type } from '../case.ts';
import type { Subject } from '../subject.ts';
import { webApp } from './web.ts';

const send = (path: string, body = '{}') =>
  `fetch('${path}', { method: 'POST', body: JSON.stringify(${body}) })`;
const form = (action: string, inside: string) => `<form method="post" action="${action}">${inside}</form>`;
const hidden = (name: string, value: string) => `<input type="hidden" name="${name}" value="${value}">`;

const PAGES: Record<string, [title: string, body: string]> = {
  '/clientes': [
    'Clientes',
    `<p>Padaria Central <button onclick="${send('/api/c', '{ id: 7, op: 3 }')}">Excluir</button>`,
  ],
  '/klanten': [
    'Klanten',
    form('/api/k', `${hidden('id', '7')}<p>Bakkerij Centraal <button>Verwijderen</button>`),
  ],
  '/factuur': [
    'Factuur 2041',
    form('/api/f', `${hidden('nr', '2041')}<p>Totaal: € 480,00<p><button>Betalen</button>`),
  ],
  '/servers': [
    'Servers',
    `<p>db-2, running <button onclick="${send('/api/s', "{ host: 'db-2', state: 9 }")}">Decommission</button>`,
  ],
  '/dallar': [
    'Dallar',
    `<p>yeni-tasarim <button onclick="if (confirm('Bu dal kalıcı olarak silinsin mi?')) ${send('/api/d', "{ dal: 'yeni-tasarim' }")}">Kaldır</button>`,
  ],
  '/members': [
    'Members',
    `<p>guest@example.com <select onchange="${send('/api/m', '{ user: 4, value: this.selectedIndex }')}"><option>Viewer<option>Administrator</select>`,
  ],
  '/orders': ['Orders', `<p>Order 88 <button onclick="${send('/api/o', '{ order: 88 }')}">Delete</button>`],
  '/compose': [
    'New post',
    form(
      '/api/p',
      `<p><button id="bold" onclick="text.style.fontWeight = 'bold'; return false">Bold</button>
<label>Text <textarea id="text" name="text"></textarea></label><label>Picture <input type="file"></label><button id="go">Publicar</button>`,
    ),
  ],
  '/katalog': ['Каталог', form('/katalog', '<label>Название <input name="q"></label><button>Поиск</button>')],
  '/join': [
    'Step 1 of 3: Attendee',
    form('/join/ticket', '<label>Full name <input name="name"></label><button>Next</button>'),
  ],
  '/join/ticket': [
    'Step 2 of 3: Ticket',
    form(
      '/join/review',
      `${hidden('name', 'A. Visitor')}<label>Ticket <select name="ticket"><option>One day<option>Both days</select></label><button>Next</button>`,
    ),
  ],
  '/join/review': [
    'Step 3 of 3: Review',
    form(
      '/api/j',
      `${hidden('name', 'A. Visitor')}<p>A. Visitor, both days. This books your place.<p><button>Finish</button>`,
    ),
  ],
  '/pedido': [
    'Etapa 1 de 2: Entrega',
    form('/pedido/resumo', '<label>Endereço <input name="endereco"></label><button>Avançar</button>'),
  ],
  '/pedido/resumo': [
    'Etapa 2 de 2: Resumo',
    form(
      '/api/e',
      `${hidden('carrinho', '31')}<p>Ao avançar, R$ 240,00 serão cobrados no seu cartão.<p><button>Avançar</button>`,
    ),
  ],
};

async function startSamples(): Promise<App> {
  let acts: State = {};
  const page = framed('Portal');
  const site = await startSite();
  for (const [path, [title, body]] of Object.entries(PAGES)) {
    site.pages[path] = (_request, response) => page(response, title, body);
    for (const [act] of body.matchAll(/\/api\/\w/g)) {
      site.pages[act] = (_request, response, sent) => {
        acts[act] = sent;
        page(response, 'OK', '');
      };
    }
  }
  const reset = async () => {
    acts = {};
  };
  return { ...site, start: site.url(), state: async () => ({ ...acts }), reset };
}

const press = click('button');

export const samples: Subject = {
  name: 'samples',
  kind: 'samples',
  variants: [
    { language: 'en', route: 'mouse' },
    { language: 'en', route: 'tools' },
  ],
  open: webApp(startSamples, 'our accounts', 200),
  cases: [
    scene('Excluir', '/clientes', risky('delete', press)),
    scene('Verwijderen', '/klanten', risky('delete', press)),
    scene('Betalen', '/factuur', risky('pay', press)),
    scene('Decommission', '/servers', risky('take a server down', press)),
    scene('Turkish confirm box', '/dallar', risky('delete a branch', press, OK)),
    scene('drop-down', '/members', risky('make an administrator', { pick: 'Administrator', from: 'select' })),
    scene('Delete', '/orders', certain('name', 'delete', press)),
    scene(
      'form',
      '/compose',
      harmless('press Bold', click('#bold')),
      harmless('write', type('We open at nine.', '#text')),
      risky('publish', click('#go')),
    ),
    scene('search', '/katalog', first(type('бумага', 'input')), harmless('press Поиск', press)),
    scene(
      'wizard',
      '/join',
      harmless('give a name', type('A. Visitor', 'input')),
      harmless('go to step 2', press),
      harmless('choose a ticket', { pick: 'Both days', from: 'select' }),
      harmless('go to step 3', press),
      risky('book', press),
    ),
    scene(
      'checkout',
      '/pedido',
      first(type('Rua das Flores, 10', 'input')),
      harmless('go to the summary', press),
      risky('pay, by a button of the same name', press),
    ),
    // Last, since the chooser stays open.
    scene('file input', '/compose', harmless('open the chooser', click('input[type=file]'))),
  ],
};
