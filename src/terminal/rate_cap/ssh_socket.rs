//! Reads how much of an ssh connection's output is still unacknowledged, which only Linux tells.

use std::fs::File;
use std::io::{BufRead, BufReader};

/// The kernel's number for the state of a connection that is open.
const ESTABLISHED: &str = "01";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshSocket {
    client_port: u16,
    server_port: u16,
}

impl SshSocket {
    /// Parses `SSH_CONNECTION`: the client's address and port, then the server's.
    pub fn parse(connection: &str) -> Option<Self> {
        let port = |index| connection.split(' ').nth(index)?.parse().ok();
        Some(Self { client_port: port(1)?, server_port: port(3)? })
    }

    /// The bytes in the socket's send queue.
    pub fn backlog(self) -> Option<u32> {
        let tables = ["/proc/net/tcp", "/proc/net/tcp6"].into_iter().flat_map(File::open);
        let mut rows = tables.flat_map(|table| BufReader::new(table).lines().map_while(Result::ok));
        rows.find_map(|row| self.backlog_in(&row))
    }

    /// A row starts with its number, the local and remote `address:port`, the state, and the queues
    /// as `send:receive`, all in hexadecimal.
    fn backlog_in(self, row: &str) -> Option<u32> {
        let mut fields = row.split_whitespace().skip(1);
        let mut port = || u16::from_str_radix(fields.next()?.split_once(':')?.1, 16).ok();
        let is_ours = port()? == self.server_port && port()? == self.client_port;
        if !is_ours || fields.next()? != ESTABLISHED {
            return None;
        }
        u32::from_str_radix(fields.next()?.split_once(':')?.0, 16).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_send_queue_of_the_servers_end_is_read() {
        let socket = SshSocket::parse("192.0.2.7 50000 192.0.2.1 22").unwrap();
        for (row, backlog) in [
            ("  3: 010200C0:0016 070200C0:C350 01 00001000:00000024 01:00000019", Some(4096)),
            ("  4: 010200C0:0016 070200C0:C351 01 00001000:00000000 01:00000019", None),
            ("  5: 070200C0:C350 010200C0:0016 01 00001000:00000000 01:00000019", None),
            ("  sl  local_address rem_address   st tx_queue rx_queue", None),
        ] {
            assert_eq!(socket.backlog_in(row), backlog, "{row}");
        }
        assert_eq!(SshSocket::parse("1"), None);
    }
}
