// Binary files that hold keys, known by how they begin.

const SIGNATURES: [what: string, start: RegExp][] = [
  // The tag of the first entry tells a store of keys from one of trusted certificates.
  ["a Java keystore", /^(?:feedfeed|cececece)0000000[12].{8}0000000[13]/],
  ["a KeePass database", /^03d9a29a6[5-7]fb4bb5/],
  ["a macOS keychain", /^6b79636800010000/],
  ["a Kerberos keytab", /^05020000.{4}000[1-4]00/],
  ["a git-crypt key", /^0047495443525950544b4559/],
  // A secret-key packet in either header format, then its version, a time, and a known algorithm.
  ["an OpenPGP secret key", /^(?:94..|95....|c5..|c5[cd]...)0[46].{8}(?:0[1-3]|1[0-36-9a-c])/],
];

const LENGTH = "(?:[0-7].|81..|82....|83......)";
/** What follows the outer SEQUENCE's length. A certificate or a public key starts with no version number. */
const DER_BODIES: [what: string, start: RegExp][] = [
  ["a PKCS #12 keystore", new RegExp(`^02010330(?:80|${LENGTH})06092a864886f70d01070[12]`)],
  ["a private key in DER", new RegExp(`^02010[01](?:30${LENGTH}06|02(?:4.|8[12])|04[1-4].)`)],
  ["an encrypted private key in DER", new RegExp(`^30${LENGTH}06(?:092a864886f70d0105|0a2a864886f70d010c01)`)],
];
const DER_SEQUENCE = new RegExp(`^30(?:80|${LENGTH})`);

const HEAD_BYTES = 48;

export function credentialByFormat(content: Buffer): string | null {
  const head = content.toString("hex", 0, HEAD_BYTES);
  const sequence = DER_SEQUENCE.exec(head)?.[0];
  const [formats, start] = sequence ? [DER_BODIES, head.slice(sequence.length)] : [SIGNATURES, head];
  return formats.find(([, pattern]) => pattern.test(start))?.[0] ?? null;
}
