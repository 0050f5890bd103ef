// What page_test.cpp's scripts use. They touch the page only through its elements.
const said = [];
const say = (...things) => said.push(`${things.join(' | ')}\n`);
const text = (selector) => document.querySelector(selector).innerText.replace(/\s+/g, ' ');
const count = (selector) => document.querySelectorAll(selector).length;

function typeInto(box, value) {
  box.value = value;
  box.dispatchEvent(new Event('input', {bubbles: true}));
}

function typeSizes(...sizes) {
  document.querySelectorAll('#sizes input').forEach((box, i) => {
    if (box.value !== `${sizes[i]}`) typeInto(box, sizes[i]);
  });
}

// An xmp element's text is dumped as it stands, with nothing escaped.
function drive(script) {
  addEventListener('error', (event) => say(event.message));
  try {
    script();
  } catch (error) {
    say(error);
  }
  document.documentElement.replaceChildren(Object.assign(document.createElement('xmp'), {textContent: said.join('')}));
}
