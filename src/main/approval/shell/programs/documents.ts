import { type Judge, type Programs, withText } from '../call.ts';
import { checkOptions, harmless, touchAll, unknown, usage } from '../options.ts';

/** Reads its operands, but for the last, which it writes. */
function converter(listing: string): Judge {
  return (call) => {
    const { operands, values } = checkOptions(call, listing);
    // A prefix such as `msl:` or `concat:` makes these programs do more than open a file.
    if ([...operands, ...values('-i')].some(({ text }) => /^(\w+:|[@|])/.test(text))) unknown(call);
    touchAll(call, 'read', operands.slice(0, -1));
    touchAll(call, 'overwrite', operands.slice(-1));
  };
}

const pdftotext: Judge = (call) => {
  const [source, target] = checkOptions(call, '! -layout -raw -q -nopgbrk -f= -l= -enc=').operands;
  if (!source) return;
  call.touch('read', source);
  touchAll(call, 'overwrite', [target ?? withText(source, `${source.text.replace(/\.pdf$/i, '')}.txt`)]);
};

const ffmpeg: Judge = (call) => {
  const { operands, values } = checkOptions(
    call,
    `! -i< -y -n -vn -an -version -hide_banner -ss= -t= -to= -c= -c:v= -c:a= -b:v= -b:a= -q:a= -q:v= -vcodec= -acodec= -crf= -r= -s=
     -preset= -ar= -ac= -vf= -map= -frames:v= -vframes= -pix_fmt= -loglevel= -v=`,
  );
  const remote = [...operands, ...values('-i')].some(({ text }) => /^\w+:/.test(text));
  const filters = values('-vf').flatMap(({ text }) => text.split(/[,;]/));
  if (remote || !filters.every((filter) => /^(scale|fps|crop|transpose|[hv]flip)\b/.test(filter)))
    unknown(call);
  touchAll(call, 'overwrite', operands);
};

const tesseract: Judge = (call) => {
  const [source, base, format] = checkOptions(call, '-l= --psm= --oem=').operands;
  if (source) call.touch('read', source);
  if (!base || base.text === 'stdout' || base.text === '-') return;
  call.touch('overwrite', withText(base, `${base.text}.${format?.text ?? 'txt'}`));
};

export const documents: Programs = {
  'pdfinfo pdffonts identify soxi': harmless,
  mediainfo: usage(''),
  ffprobe: usage(
    '! -hide_banner -show_format -show_streams -show_entries= -select_streams= -v= -of= -print_format= -i<',
  ),
  exiftool: (call) => {
    const tag = /^-([A-Z]\w+|json|j|s|a|n|csv|gps\w*)$|^\w[^=]*$|^[./\uFDD0]/;
    if (
      call.args.some(({ text }) => !tag.test(text) || /^-(TagsFromFile|W|Restore|Delete|Geotag)/i.test(text))
    ) {
      call.ask('overwrites', '“exiftool” may change the files.');
    }
  },
  'convert magick': converter(
    `! -resize= -quality= -rotate= -crop= -density= -thumbnail= -colorspace= -background= -gravity= -extent= -blur= -scale=
     -version -strip -flatten -flip -flop -trim -append -auto-orient`,
  ),
  pdftoppm: (call) => {
    const [source, prefix] = checkOptions(call, '! -png -jpeg -gray -r= -f= -l= -scale-to=').operands;
    if (source) call.touch('read', source);
    if (!prefix) return;
    for (const page of ['1', '01', '001']) {
      for (const type of ['png', 'jpg', 'ppm'])
        call.touch('overwrite', withText(prefix, `${prefix.text}-${page}.${type}`));
    }
  },
  pdfgrep: usage('-incHil -C=', 'read'),
  pdfunite: converter(''),
  pandoc: usage('-s -ftV= -o> --output> --from= --to= --standalone --toc --wrap=', 'read'),
  xmllint: usage('--format --noout --xpath= --html --output>', 'read'),
  'csvlook csvstat csvcut csvgrep csvjson in2csv antiword catdoc': usage('-n -cdm=', 'read'),
  xlsx2csv: (call) => {
    const [source, ...target] = checkOptions(
      call,
      '-aei -sndf= --all --sheet= --sheetname= --delimiter=',
    ).operands;
    // Given a folder, it writes a file beside each workbook in it.
    if (source && !/\.xls[xm]$/i.test(source.text)) unknown(call);
    if (source) call.touch('read', source);
    touchAll(call, 'overwrite', target);
  },
  pdftotext,
  ffmpeg,
  tesseract,
};
