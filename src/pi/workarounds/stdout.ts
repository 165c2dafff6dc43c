/**
 * In print mode Pi redirects `process.stdout.write` to stderr, and `fs.writeSync(1)` writes short on a pipe.
 * The stream's inherited `write` does neither. It is no official API, so an end-to-end test pins it.
 */
export function writeWhole(stream: NodeJS.WriteStream, text: string): Promise<void> {
  const write: NodeJS.WriteStream["write"] = Object.getPrototypeOf(stream).write;
  // A reader that has left, such as `head`, is no reason to crash.
  const ignore = (): void => {};
  stream.once("error", ignore);
  return new Promise((resolve) => {
    write.call(stream, text, "utf8", (error) => {
      if (!error) stream.off("error", ignore);
      resolve();
    });
  });
}
