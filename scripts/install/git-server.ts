import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull } from "node:os";
import { join } from "node:path";

const REPOSITORY = "/owner/pi-tbox-ink.git";

export interface GitServer {
  readonly url: string;
  readonly close: () => void;
}

/** Serves the checkout as it is now, uncommitted changes included. Pi would read a `file://` URL as a path. */
export async function serveCheckout(checkout: string, copy: string): Promise<GitServer> {
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: checkout,
  });
  for (const file of listing.toString().split("\0")) {
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(copy, file));
  }
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull };
  const identity = ["-c", "user.name=check", "-c", "user.email=check@localhost"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Copy"], ["repack", "-ad"], ["update-server-info"]]) {
    execFileSync("git", [...identity, ...args], { cwd: copy, env, stdio: "pipe" });
  }

  // Git's "dumb" protocol is plain files.
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    readFile(join(copy, ".git", pathname.slice(REPOSITORY.length))).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${REPOSITORY}`,
    close: () => server.close(),
  };
}
