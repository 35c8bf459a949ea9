import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type ParsedMail, simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail extends ParsedMail {
  /** Whom the envelope names, whatever the headers say. */
  recipients: string[];
  raw: string;
}

/** A real SMTP server on loopback, with no TLS unless `offerTls`. With a `password`, it demands it. */
export async function startMailServer({ password = '', offerTls = false, listenOn = 0 } = {}) {
  const mails: ReceivedMail[] = [];
  const unknown = new Set<string>();
  const faults = { hangUpAfterData: false };
  const server = new SMTPServer({
    disabledCommands: offerTls ? [] : ['STARTTLS'],
    disableReverseLookup: true,
    authOptional: !password,
    allowInsecureAuth: true,
    closeTimeout: 100,
    onAuth(auth, _session, done) {
      if (auth.password === password) done(null, { user: auth.username });
      // A careless server, so that tests can see that what it quotes is not kept.
      else done(new Error(`Wrong password: ${auth.password}`));
    },
    onRcptTo: ({ address }, _session, done) =>
      done(unknown.has(address) ? new Error('No such mailbox') : null),
    async onData(stream, { envelope }, done) {
      const raw = Buffer.concat(await stream.toArray()).toString();
      const recipients = envelope.rcptTo.map(({ address }) => address);
      mails.push({ ...(await simpleParser(raw)), recipients, raw });
      if (!faults.hangUpAfterData) return done();
      for (const connection of server.connections) connection.close();
    },
  });
  // A client that refuses the certificate hangs up mid-handshake.
  server.on('error', () => {});
  await once(server.listen(listenOn, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  return {
    mails,
    /** Addresses that it refuses with 550. */
    unknown,
    faults,
    smtp: { host: '127.0.0.1', port, from: 'Countersign <countersign@example.com>' },
    to: (address: string) => mails.filter(({ recipients }) => recipients.includes(address)),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
