// Package wire reads and writes the MySQL client/server protocol, as far as a relay needs it.
//
// Both legs of a relayed connection share one set of capabilities, so that packets pass unchanged:
//
//   - Compression (zlib, zstd) is withheld from the greeting. Clients fall back silently.
//   - TLS is negotiated on each leg apart.
//   - DEPRECATE_EOF, optional result metadata, and MariaDB's progress reports, cached and extended metadata change
//     the shape of replies. Reply follows them, and so do the packets made here.
//   - Query attributes put a block before the text of COM_QUERY, which QueryText skips.
//   - Everything else is between the client and the backend.
//
// Decoders take a payload without its header, never panic, and return ErrMalformed for what they cannot read.
package wire
