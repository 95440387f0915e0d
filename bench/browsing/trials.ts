export const PACKAGES =
  `react@18 react-dom@18 antd@5 dayjs@1 @mui/material@5 flatpickr@4 quill@2 codemirror@5 ag-grid-community@32
  select2@4.0.13 jquery@3 bootstrap@5 sortablejs@1 dropzone@5 @shoelace-style/shoelace@2 monaco-editor@0.52 tinymce@6`.split(
    /\s+/,
  );

interface Trial {
  page: string;
  /** As a model would make them, from the words on the page. */
  steps: [tool: string, input: object][];
  /** A script that gives the component's own state. */
  state: string;
  wanted: string;
}

const load = (...paths: string[]) =>
  paths
    .map((path) =>
      path.endsWith('.css') ? `<link rel="stylesheet" href="/${path}">` : `<script src="/${path}"></script>`,
    )
    .join('');
const react = (libraries: string[], body: string) =>
  `${load('react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js', ...libraries)}<div id="root" style="margin: 40px"></div>
  <script>const h = React.createElement; got = {};
  ReactDOM.createRoot(root).render(h(() => { const [open, setOpen] = React.useState(false); return h('div', null, ${body}) }))</script>`;
const click = (text: string): Trial['steps'][number] => ['click', { text }];
const type = (selector: string, text: string): Trial['steps'][number] => ['type', { selector, text }];
const attach = (selector: string): Trial['steps'][number] => ['attach', { selector, paths: ['receipt.txt'] }];
const ANT = ['dayjs/dayjs.min.js', 'antd/dist/antd.min.js'];
const CODE = 'function add(a, b) {\n  if (a) {\n    return [a, "b"];\n  }\n}';

export const TRIALS: Record<string, Trial> = {
  'ant-choices': {
    page: react(
      ANT,
      `h(antd.Select, { 'aria-label': 'City', defaultValue: 'Oslo', options: ['Oslo', 'Lima'].map((value) => ({ value })), onChange: (value) => (got.city = value) }),
      h(antd.Checkbox, { onChange: ({ target }) => (got.gift = target.checked) }, 'Gift'),
      h(antd.Radio.Group, { options: ['Slow', 'Fast'], optionType: 'button', onChange: ({ target }) => (got.speed = target.value) }),
      h(antd.Popconfirm, { title: 'Sure?', onConfirm: () => (got.sure = true) }, h(antd.Button, null, 'Archive'))`,
    ),
    steps: [
      ['click', { selector: 'City' }],
      click('Lima'),
      click('Gift'),
      click('Fast'),
      click('Archive'),
      click('OK'),
    ],
    state: 'got',
    wanted: '{"city":"Lima","gift":true,"speed":"Fast","sure":true}',
  },
  'ant-entries': {
    page: react(
      ANT,
      `h(antd.DatePicker, { placeholder: 'Day', onChange: (_, text) => (got.day = text) }),
      h(antd.Input.OTP, { onChange: (text) => (got.code = text) }),
      h(antd.Upload, { beforeUpload: (file) => !(got.file = file.name) }, h(antd.Button, null, 'Add file'))`,
    ),
    steps: [type('Day', '2031-05-17\n'), type('OTP Input 1', '482913'), attach('Add file')],
    state: 'got',
    wanted: '{"day":"2031-05-17","code":"482913","file":"receipt.txt"}',
  },
  material: {
    page: react(
      ['@mui/material/umd/material-ui.production.min.js'],
      `h(MaterialUI.TextField, { select: true, label: 'Size', defaultValue: 'Small', onChange: ({ target }) => (got.size = target.value) },
        ['Small', 'Large'].map((value) => h(MaterialUI.MenuItem, { value }, value))),
      h(MaterialUI.Autocomplete, { options: ['Norway', 'Peru'], onChange: (_, value) => (got.land = value), renderInput: (all) => h(MaterialUI.TextField, { ...all, label: 'Country' }) }),
      h(MaterialUI.Slider, { 'aria-label': 'Volume', onChange: (_, value) => (got.volume = value) }),
      h(MaterialUI.Button, { onClick: () => setOpen(true) }, 'More'),
      h(MaterialUI.Dialog, { open }, h(MaterialUI.FormControlLabel, { label: 'Alerts', control: h(MaterialUI.Switch, { onChange: (_, on) => (got.alerts = on) }) }))`,
    ),
    steps: [
      click('Size'),
      click('Large'),
      type('Country', 'Pe'),
      click('Peru'),
      ['press', { selector: 'Volume', keys: 'Right', repeat: 3 }],
      click('More'),
      click('Alerts'),
    ],
    state: 'got',
    wanted: '{"size":"Large","land":"Peru","volume":3,"alerts":true}',
  },
  shoelace: {
    page: `${load('@shoelace-style/shoelace/cdn/themes/light.css')}<script type="module" src="/@shoelace-style/shoelace/cdn/shoelace.js"></script>
      <sl-input id="who" label="Name"></sl-input><sl-checkbox id="gift">Gift</sl-checkbox>
      <sl-select id="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
      <sl-button onclick="window.got = [who.value, gift.checked, document.querySelector('#size').value]">Keep</sl-button>`,
    steps: [type('Name', 'Ada'), click('Gift'), click('Size'), click('Large'), click('Keep')],
    state: 'got',
    wanted: '["Ada",true,"l"]',
  },
  bootstrap: {
    page: `${load('bootstrap/dist/css/bootstrap.css', 'bootstrap/dist/js/bootstrap.bundle.js')}
      <div class="dropdown"><button data-bs-toggle="dropdown">Actions</button><div class="dropdown-menu"><a class="dropdown-item" href="#" data-bs-toggle="modal" data-bs-target="#box">Rename</a></div></div>
      <div class="modal fade" id="box"><div class="modal-dialog"><div class="modal-content"><input id="to" aria-label="New name"><button data-bs-dismiss="modal">Done</button></div></div></div>
      <button onclick="got = to.value">Apply</button>`,
    steps: [click('Actions'), click('Rename'), type('New name', 'Plan'), click('Done'), click('Apply')],
    state: 'got',
    wanted: 'Plan',
  },
  select2: {
    page: `${load('jquery/dist/jquery.js', 'select2/dist/js/select2.js', 'select2/dist/css/select2.css')}
      <label>City <select id="city" style="width: 200px"><option>Oslo<option>Lima<option>Riga</select></label><script>$(city).select2()</script>`,
    steps: [type('City', 'Lima')],
    state: '[city.value, $(".select2-selection__rendered").text().trim()]',
    wanted: '["Lima","Lima"]',
  },
  flatpickr: {
    page: `${load('flatpickr/dist/flatpickr.js', 'flatpickr/dist/flatpickr.css')}<input id="day" aria-label="Day"><script>flatpickr(day, { defaultDate: '2031-05-01' })</script>`,
    steps: [click('Day'), click('May 17, 2031')],
    state: 'day.value',
    wanted: '2031-05-17',
  },
  quill: {
    page: `${load('quill/dist/quill.js', 'quill/dist/quill.snow.css')}<div id="note">Old</div><script>editor = new Quill(note, { theme: 'snow' })</script>`,
    steps: [type('.ql-editor', 'One\nTwo'), ['press', { keys: 'shift+Home' }], click('bold')],
    state: 'editor.getSemanticHTML()',
    wanted: '<p>One</p><p><strong>Two</strong></p>',
  },
  tinymce: {
    page: `${load('tinymce/tinymce.js')}<textarea id="note">Old</textarea><script>tinymce.init({ selector: '#note' })</script>`,
    steps: [type('Rich Text Area', 'One\nTwo')],
    state: 'tinymce.activeEditor.getContent().replace("\\n", "")',
    wanted: '<p>One</p><p>Two</p>',
  },
  codemirror: {
    page: `${load('codemirror/lib/codemirror.js', 'codemirror/lib/codemirror.css', 'codemirror/mode/javascript/javascript.js', 'codemirror/addon/edit/closebrackets.js')}
      <div id="code"></div><script>editor = CodeMirror(code, { value: 'old', autoCloseBrackets: true })</script>`,
    steps: [type('.CodeMirror', CODE)],
    state: 'JSON.stringify(editor.getValue())',
    wanted: JSON.stringify(CODE),
  },
  monaco: {
    page: `${load('monaco-editor/min/vs/loader.js')}<div id="code" style="height: 300px"></div><script>require.config({ paths: { vs: '/monaco-editor/min/vs' } });
      require(['vs/editor/editor.main'], () => (editor = monaco.editor.create(code, { value: 'old', language: 'go' })))</script>`,
    steps: [['wait', { text: 'Editor content' }], type('Editor content', CODE)],
    state: 'JSON.stringify(editor.getValue())',
    wanted: JSON.stringify(CODE),
  },
  grid: {
    page: `${load('ag-grid-community/dist/ag-grid-community.min.js')}<div id="box" class="ag-theme-quartz" style="height: 300px"></div><script>
      rows = Array.from({ length: 500 }, (_, n) => ({ item: 'Part ' + n, stock: n * 3 }));
      agGrid.createGrid(box, { rowData: rows, columnDefs: [{ field: 'item', editable: true }, { field: 'stock' }] })</script>`,
    steps: [
      click('Stock'),
      click('Stock'),
      ['scroll', { direction: 'down', selector: '#box', screens: 4 }],
      ['click', { text: 'Part 476', how: 'double' }],
      type('Input Editor', 'Bolt\n'),
    ],
    state: 'rows[476].item',
    wanted: 'Bolt',
  },
  sortable: {
    page: `${load('sortablejs/Sortable.js')}<ul id="list" style="line-height: 3"><li>Tea<li>Jam<li>Oil</ul><script>Sortable.create(list, { animation: 150 })</script>`,
    steps: [['drag', { selector: 'Tea', to: 'Oil' }]],
    state: 'list.textContent',
    wanted: 'JamOilTea',
  },
  dropzone: {
    page: `${load('dropzone/dist/dropzone.js', 'dropzone/dist/dropzone.css')}<form id="zone" action="/upload" class="dropzone"></form>`,
    steps: [attach('Drop files here to upload'), attach('#zone')],
    state: 'zone.dropzone.files.map(({ status }) => status)',
    wanted: '["success","success"]',
  },
};
