async function embedded(rule: CSSFontFaceRule): Promise<string> {
  const [source, path] = /url\("(.+?)"\)/.exec(rule.cssText) ?? [];
  if (!source || !path) return rule.cssText;
  const response = await fetch(new URL(path, rule.parentStyleSheet?.href ?? location.href));
  const bytes = new Uint8Array(await response.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return rule.cssText.replace(source, `url("data:font/woff2;base64,${data}")`);
}

/**
 * The page's fonts as CSS that needs no other file, for a picture of the cards. html-to-image would find them
 * through a `base` element, which the Content-Security-Policy forbids.
 */
export async function embeddedFonts(): Promise<string> {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  return (await Promise.all(rules.filter((rule) => rule instanceof CSSFontFaceRule).map(embedded))).join(
    '\n',
  );
}
