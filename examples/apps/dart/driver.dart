// For check.mjs: makes the call that each line of input names, and prints its result. An app does not need this.

import 'dart:convert';
import 'dart:io';

import 'deal_seat.dart';

final file = File('saved');
late DealSeat seat;

Future<void> store(String text) => file.writeAsString(text, flush: true);

Future<String> call(List<String> words) async {
  switch (words[0]) {
    case 'create':
      seat = await DealSeat.create(store, phrase: words[1]);
    case 'resume':
      seat = DealSeat.resume(await file.readAsString(), store);
    case 'lockWithoutSecret':
      await seat.lockWithoutSecret(words[1], int.parse(words[2]));
    case 'dealt':
      await seat.dealt(words.sublist(2), int.parse(words[1]));
    case 'drew':
      await seat.drew(words.elementAtOrNull(1));
    case 'reshuffled':
      await seat.reshuffled();
    case 'gap':
      seat.gap();
  }
  return switch (words[0]) {
    'commitment' => seat.commitment,
    'lock' => await seat.lock(words[1], int.parse(words[2])),
    'notes' => seat.notes(),
    'link' => seat.link(words[1]),
    _ => 'done',
  };
}

Future<void> main() async {
  await for (final line in stdin.transform(utf8.decoder).transform(const LineSplitter())) {
    print(await call(line.split('|')).catchError((Object error) => 'refused: $error'));
  }
}
