import { launchChromium } from '../../../support/browsers.ts';
import { type TestDisplay, until } from '../../../support/display.ts';
import { startSite } from '../../../support/site.ts';

/** Each button turns the result to the next of these, after the delay that it is named for. */
export const COLOURS = ['#ff0000', '#00ff00', '#0000ff'];
export const BUTTONS = { 0: [100, 40], 150: [300, 40], 400: [500, 40] };
export const RESULT = [700, 300] as const;

const PAGE = `<title>Reactions</title><style>
body > * { position: absolute; box-sizing: border-box; margin: 0; font: 14px sans-serif }
button { top: 20px; width: 120px; height: 40px }
.lit { background: #036; color: #fff; text-decoration: underline }
@keyframes spin { to { rotate: 360deg } }
</style><body>
<button style="left:40px" onclick="react(0)">Now</button>
<button style="left:240px" onclick="react(150)">Soon</button>
<button style="left:440px" onclick="react(400)">Later</button>
<button style="left:640px" id=pay>Pay $30</button>
<div id=result style="left:600px;top:200px;width:300px;height:200px"></div>
<div draggable=true style="left:40px;top:200px;width:100px;height:100px;background:#888"
  ondragstart="event.dataTransfer.setData('text/plain', 'parcel')"></div>
<div style="left:300px;top:200px;width:100px;height:100px;background:#ccc" ondragover="event.preventDefault()"
  ondrop="event.preventDefault(); report({ dropped: event.dataTransfer.getData('text/plain') })"></div>
<div id=spinner style="left:1100px;top:100px;width:40px;height:8px;background:#000"></div>
<p style="left:40px;top:420px;width:1200px">${'Pack my box with five dozen liquor jugs, 0123456789. '.repeat(60)}</p>
<script>let turn = 0;
const react = (ms) => setTimeout(() => { result.style.background = ${JSON.stringify(COLOURS)}[turn++ % 3]; }, ms);
onclick = (event) => report({ clicks: event.detail });
onkeydown = ({ key }) => {
  if (key === 'h') pay.classList.toggle('lit');
  if (key === 'p') pay.textContent = 'Pay $80';
  if (key === 's') spinner.style.animation = spinner.style.animation ? '' : 'spin 1s linear infinite';
  requestAnimationFrame(() => requestAnimationFrame(() => report(key)));
};
</script>`;

/** A full-screen page with things to click and drag. It is taking input by the time this resolves. */
export async function openReactions(display: TestDisplay, launch = launchChromium) {
  const site = await startSite({ '/': PAGE });
  const browser = launch(display, site);
  await display.findWindow('^Reactions');
  await until(async () => {
    await display.run('xdotool', 'mousemove', '1000', '300', 'click', '1');
    return site.reports.length > 0;
  }, 'the page to take a click');
  async function stop() {
    await browser.stop();
    await site.stop();
  }
  return { reports: site.reports, stop };
}
