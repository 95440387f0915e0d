export const PACKAGES =
  `react@18 react-dom@18 antd@5 dayjs@1 @mui/material@5 flatpickr@4 quill@2 codemirror@5 ag-grid-community@32
  select2@4.0.13 jquery@3 bootstrap@5 sortablejs@1 dropzone@5 @shoelace-style/shoelace@2 monaco-editor@0.52 tinymce@6
  choices.js@11 handsontable@14 tabulator-tables@6 jquery-ui-dist@1 vue@3 element-plus@2 ckeditor5@43 ace-builds@1 sweetalert2@11
  imask@7 filepond@4 @ionic/core@8 nouislider@15 react-select@5 react-datepicker@7 @radix-ui/themes@3
  @tiptap/core@2 @tiptap/pm@2 @tiptap/starter-kit@2`.split(/\s+/);

export type Step = [tool: string, input: object];

interface Trial {
  page: string;
  /** A module to bundle for it, for a library that ships no script of its own. */
  module?: string;
  /** As a model would make them, from the words on the page. */
  steps: Step[];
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
export const click = (text: string): Step => ['click', { text }];
export const type = (selector: string, text: string): Step => ['type', { selector, text }];
export const attach = (selector: string): Step => ['attach', { selector, paths: ['receipt.txt'] }];
const reactModule = (imports: string, body: string) =>
  `import { createElement as h, useState } from 'react'; import { createRoot } from 'react-dom/client'; ${imports}; window.got = {};
  createRoot(root).render(h(() => { const [value, setValue] = useState(); return h('div', null, ${body}) }))`;
const ROOT = '<div id="root" style="margin: 40px"></div>';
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
    steps: [type('City', 'Lima'), click('Gift'), click('Fast'), click('Archive'), click('OK')],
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
      type('Size', 'Large'),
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
    steps: [type('Name', 'Ada'), click('Gift'), type('Size', 'Large'), click('Keep')],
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
  choices: {
    page: `${load('choices.js/public/assets/scripts/choices.js', 'choices.js/public/assets/styles/choices.css')}
      <label for="city">City</label><select id="city"><option>Oslo<option>Lima<option>Riga</select>
      <label for="tags">Tags</label><select id="tags" multiple><option>Red<option>Blue</select>
      <script>lists = [new Choices(city), new Choices(tags)]</script>`,
    steps: [type('City', 'Lima'), click('Tags'), click('Blue')],
    state: 'lists.map((list) => list.getValue(true))',
    wanted: '["Lima",["Blue"]]',
  },
  handsontable: {
    page: `${load('handsontable/dist/handsontable.full.min.js', 'handsontable/dist/handsontable.full.css')}<div id="box"></div><script>
      sheet = new Handsontable(box, { data: [['Tea', 3], ['Jam', 17]], colHeaders: ['Item', 'Stock'], rowHeaders: true, contextMenu: true, licenseKey: 'non-commercial-and-evaluation' })</script>`,
    steps: [
      ['click', { text: '17', how: 'double' }],
      type(':focus', '25\n'),
      ['click', { text: 'Tea', how: 'right' }],
      click('Remove row'),
    ],
    state: 'sheet.getData()',
    wanted: '[["Jam","25"]]',
  },
  tabulator: {
    page: `${load('tabulator-tables/dist/js/tabulator.js', 'tabulator-tables/dist/css/tabulator.css')}<div id="box"></div><script>
      table = new Tabulator(box, { data: [{ item: 'Tea', kind: 'Dry' }, { item: 'Jam', kind: 'Wet' }], columns: [{ title: 'Item', field: 'item', editor: 'input' },
        { title: 'Kind', field: 'kind', editor: 'list', editorParams: { values: ['Dry', 'Wet', 'Cold'] } }] })</script>`,
    steps: [click('Jam'), type(':focus', 'Oil\n'), click('Dry'), click('Cold')],
    state: 'table.getData()',
    wanted: '[{"item":"Tea","kind":"Cold"},{"item":"Oil","kind":"Wet"}]',
  },
  'jquery-ui': {
    page: `${load('jquery/dist/jquery.js', 'jquery-ui-dist/jquery-ui.js', 'jquery-ui-dist/jquery-ui.css')}
      <label>Day <input id="day" value="05/01/2031"></label><label>Land <input id="land"></label><label for="size">Size</label><select id="size"><option>Small<option>Large</select>
      <script>$(day).datepicker(); $(land).autocomplete({ source: ['Norway', 'Peru'] }); $(size).selectmenu()</script>`,
    steps: [
      click('Day'),
      click('Next'),
      click('17'),
      type('Land', 'Pe'),
      click('Peru'),
      type('Size', 'Large'),
    ],
    state: '[day.value, land.value, size.value]',
    wanted: '["06/17/2031","Peru","Large"]',
  },
  element: {
    page: `${load('vue/dist/vue.global.prod.js', 'element-plus/dist/index.full.min.js', 'element-plus/dist/index.css')}<div id="root"><el-form label-width="90px">
      <el-form-item label="City"><el-select v-model="city"><el-option value="Oslo"></el-option><el-option value="Lima"></el-option></el-select></el-form-item>
      <el-form-item label="Day"><el-date-picker v-model="day" value-format="YYYY-MM-DD"></el-date-picker></el-form-item>
      <el-form-item label="Alerts"><el-switch v-model="alerts"></el-switch></el-form-item>
      <el-form-item label="Count"><el-input-number v-model="count"></el-input-number></el-form-item><el-checkbox v-model="gift">Gift</el-checkbox></el-form></div>
      <script>got = Vue.reactive({ city: '', day: '', alerts: false, count: 1, gift: false }); Vue.createApp({ setup: () => got }).use(ElementPlus).mount(root)</script>`,
    steps: [
      type('City', 'Lima'),
      type('Day', '2031-05-17'),
      click('Alerts'),
      type('Count', '4'),
      click('Gift'),
    ],
    state: 'got',
    wanted: '{"city":"Lima","day":"2031-05-17","alerts":true,"count":4,"gift":true}',
  },
  ckeditor: {
    page: `${load('ckeditor5/dist/browser/ckeditor5.umd.js', 'ckeditor5/dist/browser/ckeditor5.css')}<div id="note">Old</div><script>
      const { ClassicEditor, Essentials, Paragraph, Bold } = CKEDITOR;
      ClassicEditor.create(note, { plugins: [Essentials, Paragraph, Bold], toolbar: ['bold'] }).then((made) => (editor = made))</script>`,
    steps: [type('Rich Text Editor', 'One\nTwo'), ['press', { keys: 'shift+Home' }], click('Bold')],
    state: 'editor.getData()',
    wanted: '<p>One</p><p><strong>Two</strong></p>',
  },
  tiptap: {
    page: ROOT,
    module: `import { Editor } from '@tiptap/core'; import Kit from '@tiptap/starter-kit';
      window.editor = new Editor({ element: root, extensions: [Kit], content: 'Old' })`,
    steps: [type('.tiptap', 'One\nTwo'), ['type', { selector: '.tiptap', text: ' more', clear: false }]],
    state: 'editor.getHTML()',
    wanted: '<p>One</p><p>Two more</p>',
  },
  ace: {
    page: `${load('ace-builds/src-min/ace.js')}<div id="code" style="height: 300px">old</div><script>editor = ace.edit(code, { mode: 'ace/mode/golang' })</script>`,
    steps: [type('#code', CODE)],
    state: 'JSON.stringify(editor.getValue())',
    wanted: JSON.stringify(CODE),
  },
  sweetalert: {
    page: `${load('sweetalert2/dist/sweetalert2.all.js', 'imask/dist/imask.js')}<input id="phone" aria-label="Phone"><script>IMask(phone, { mask: '(000) 000-0000' })</script>
      <button onclick="Swal.fire({ input: 'text', inputLabel: 'Reason' }).then(({ value }) => (got = [phone.value, value]))">Cancel order</button>`,
    steps: [type('Phone', '5550101234'), click('Cancel order'), type('Reason', 'Late'), click('OK')],
    state: 'got',
    wanted: '["(555) 010-1234","Late"]',
  },
  filepond: {
    page: `${load('filepond/dist/filepond.js', 'filepond/dist/filepond.css')}<input type="file" id="file"><script>pond = FilePond.create(file)</script>`,
    steps: [attach('Browse')],
    state: 'pond.getFile().filename',
    wanted: 'receipt.txt',
  },
  ionic: {
    page: `${load('@ionic/core/css/ionic.bundle.css')}<script type="module" src="/@ionic/core/dist/ionic/ionic.esm.js"></script><ion-app><ion-content>
      <ion-item><ion-input id="who" label="Name"></ion-input></ion-item><ion-item><ion-toggle id="alerts">Alerts</ion-toggle></ion-item>
      <ion-item><ion-checkbox id="gift">Gift</ion-checkbox></ion-item>
      <ion-item><ion-select id="size" label="Size"><ion-select-option>Small</ion-select-option><ion-select-option>Large</ion-select-option></ion-select></ion-item></ion-content></ion-app>`,
    steps: [type('Name', 'Ada'), click('Alerts'), click('Gift'), click('Size'), click('Large'), click('OK')],
    state: '[who.value, alerts.checked, gift.checked, size.value]',
    wanted: '["Ada",true,true,"Large"]',
  },
  sliders: {
    page: `${load('nouislider/dist/nouislider.js', 'nouislider/dist/nouislider.css')}<div id="price" style="margin: 40px"></div><label>Volume <input id="volume" type="range"></label>
      <script>noUiSlider.create(price, { start: 20, step: 5, range: { min: 0, max: 100 }, handleAttributes: [{ 'aria-label': 'Price' }] })</script>`,
    steps: [type('Volume', '80'), ['press', { selector: 'Price', keys: 'Right', repeat: 2 }]],
    state: '[volume.value, price.noUiSlider.get()]',
    wanted: '["80","30.00"]',
  },
  'react-pickers': {
    page: ROOT + load('react-datepicker/dist/react-datepicker.css'),
    module: reactModule(
      `import Select from 'react-select'; import Picker from 'react-datepicker'`,
      `h(Select, { 'aria-label': 'City', options: ['Oslo', 'Lima'].map((label) => ({ label, value: label })), onChange: ({ value }) => (got.city = value) }),
      h(Picker, { placeholderText: 'Day', selected: value, onChange: (day) => { setValue(day); got.day = day?.toDateString() } })`,
    ),
    steps: [type('City', 'Lima'), click('Lima'), type('Day', '05/17/2031')],
    state: 'got',
    wanted: '{"city":"Lima","day":"Sat May 17 2031"}',
  },
  radix: {
    page: ROOT + load('@radix-ui/themes/styles.css'),
    module: reactModule(
      `import { Theme, Select, DropdownMenu as Menu, Button, Checkbox, Text } from '@radix-ui/themes'`,
      `h(Theme, null, h(Select.Root, { onValueChange: (size) => (got.size = size) }, h(Select.Trigger, { 'aria-label': 'Size' }),
        h(Select.Content, null, ['Small', 'Large'].map((value) => h(Select.Item, { value }, value)))),
      h(Menu.Root, null, h(Menu.Trigger, null, h(Button, null, 'Actions')), h(Menu.Content, null, h(Menu.Sub, null, h(Menu.SubTrigger, null, 'Move to'),
        h(Menu.SubContent, null, h(Menu.Item, { onSelect: () => (got.moved = true) }, 'Archive'))))),
      h(Text, { as: 'label' }, h(Checkbox, { onCheckedChange: (on) => (got.gift = on) }), 'Gift'))`,
    ),
    steps: [type('Size', 'Large'), click('Actions'), click('Move to'), click('Archive'), click('Gift')],
    state: 'got',
    wanted: '{"size":"Large","moved":true,"gift":true}',
  },
};
