// A bare HTTP/1.1 client. Node's own takes more CPU for a request than the servers do, and would set their rates.
import { connect } from 'node:net';
import { HOST } from './processes.js';

/** Returns a function that sends a request on a kept connection, and resolves to the body of a 2xx answer. */
export function httpClient(port, headers = '') {
  const idle = [];

  function open() {
    const socket = connect({ host: HOST, port, noDelay: true }).setEncoding('latin1');
    const connection = { socket };
    let answer = '';
    socket.on('data', (chunk) => {
      answer += chunk;
      const bodyAt = answer.indexOf('\r\n\r\n') + 4;
      const length = Number(/^content-length: *(\d+)/im.exec(answer)?.[1] ?? 0);
      if (bodyAt < 4 || answer.length < bodyAt + length) {
        return;
      }
      if (answer.startsWith('HTTP/1.1 2')) {
        connection.resolve(answer.slice(bodyAt));
      } else {
        connection.reject(new Error(answer));
      }
      answer = '';
      idle.push(connection);
    });
    socket.on('error', (error) => connection.reject(error));
    socket.on('close', () => connection.reject(new Error('The server closed the connection')));
    return connection;
  }

  return (method, path, json) =>
    new Promise((resolve, reject) => {
      let connection = idle.pop();
      if (!connection?.socket.writable) {
        connection = open();
      }
      connection.resolve = resolve;
      connection.reject = reject;
      const body = json === undefined ? '' : JSON.stringify(json);
      const content = body && `content-type: application/json\r\ncontent-length: ${body.length}\r\n`;
      connection.socket.write(`${method} ${path} HTTP/1.1\r\nhost: ${HOST}\r\n${headers}${content}\r\n${body}`, 'latin1');
    });
}
