// An app's side of a deal proof (docs/developers/dealing.md). Copy this file. It needs Dart 3 and package:crypto.

import 'dart:async';
import 'dart:convert';
import 'dart:math';

import 'package:crypto/crypto.dart';

/// Must replace the saved text whole and durably before it completes, or throw.
typedef Store = FutureOr<void> Function(String text);

const _format = 'fairdeal-deal-seat-lines/1';
final _card = RegExp(r'^[A-Za-z0-9]{1,8}$');
final _lockShape = RegExp(r'^[0-9a-f]{64} [0-9] (with|without)$');
final _phrase = RegExp(r'^[^\p{Cc}\p{Cs}]{0,127}$', unicode: true);

/// One player at one deal. Keep one instance. Calls count in the order made, awaited or not.
class DealSeat {
  DealSeat._(this._secret, this._store);

  /// Carries on from the text that was stored last. A restart counts as a gap.
  factory DealSeat.resume(String saved, Store store) {
    final lines = saved.split('\n');
    if (lines.length < 4 || lines[0] != _format || lines.last != 'end') {
      throw const FormatException('this is not a whole saved DealSeat');
    }
    return DealSeat._(lines[1], store)
      .._lock = lines[2]
      .._rounds.addAll(lines.sublist(3, lines.length - 1))
      ..gap();
  }

  /// Makes and stores a new secret, for one table. The phrase becomes public for good.
  static Future<DealSeat> create(Store store, {String phrase = ''}) async {
    if (!_phrase.hasMatch(phrase)) throw ArgumentError('a phrase is up to 127 whole characters, with no control character');
    final source = Random.secure();
    final random = List.generate(32, (_) => source.nextInt(16).toRadixString(16)).join();
    final seat = DealSeat._(phrase == '' ? random : '$random $phrase', store);
    await seat._save();
    return seat;
  }

  final String _secret;
  final Store _store;
  final _rounds = <String>[]; // each as JSON
  var _lock = ''; // the id, the seat, and whether the secret is given for them
  var _hand = '';
  List<List<String?>>? _stocks; // while the last round's draws are counted
  var _afterGap = false;
  var _saving = Future<void>.value();

  /// Send it when the player sits down.
  String get commitment => sha256.convert(utf8.encode(_secret)).toString();

  /// Stores the id, and only then gives the secret. It throws for any other id or seat, for good.
  Future<String> lock(String game, int seat) async {
    await _bind('$game $seat with');
    return _secret;
  }

  /// In place of [lock], where the studio says that it opened the deal with this seat null.
  Future<void> lockWithoutSecret(String game, int seat) => _bind('$game $seat without');

  /// A round began. [round] is the server's number, from 1, and is used only after a gap.
  /// False for the hand of a round that had begun already: start no new round with it.
  Future<bool> dealt(List<String> cards, int round) async {
    _stocks = null;
    if (cards.length > 256 || !cards.every(_card.hasMatch) || round < 1 || round > 100) {
      gap();
      throw ArgumentError('a card is 1 to 8 ASCII letters or digits, and a round is 1 to 100');
    }
    _hand = '{"hand":${jsonEncode([...cards]..sort())},"stocks":';
    final earlier = _rounds.elementAtOrNull(round - 1) ?? '';
    if (earlier == '$_hand[]}' || (_afterGap && earlier.startsWith(_hand))) return false; // it was sent again
    if (_afterGap && earlier == 'null') {
      _rounds[round - 1] = '$_hand[]}';
      await _save();
      return false;
    }
    while (_afterGap && _rounds.length < round - 1) {
      _rounds.add('null');
    }
    if (_rounds.length == 100) return false;
    _rounds.add('$_hand[]}');
    if (!_afterGap) _stocks = [[]]; // the first hand after a gap may come late
    _afterGap = false;
    await _save();
    return true;
  }

  /// A card left the stock, for anyone. It is null if this player did not see it.
  Future<void> drew(String? card) async {
    if (card != null && !_card.hasMatch(card)) {
      _stocks = null;
      throw ArgumentError('a card is 1 to 8 ASCII letters or digits');
    }
    final draws = _stocks?.last;
    if (draws != null && draws.length < 256) draws.add(card);
    await _save();
  }

  /// The draws that follow are from a new stock.
  Future<void> reshuffled() {
    if (_stocks?.length == 1000) _stocks = null;
    _stocks?.add([]);
    return _save();
  }

  /// A message may be missed or come twice, as after a lost connection.
  void gap() {
    _stocks = null;
    _afterGap = true;
  }

  /// The text of the file to give a verifier beside the record.
  String notes() {
    if (_lock == '') throw StateError("there are no notes until lock has stored the game's id");
    final [game, seat, given] = _lock.split(' ');
    final noted = jsonEncode(given == 'with' ? _secret : null);
    return '{"format":"fairdeal/1 seen","game":"$game","seat":$seat,"secret":$noted,"rounds":[${_rounds.join(',')}]}';
  }

  /// The link to a page such as https://tables.example/verify, with the notes in it.
  String link(String page) {
    final seen = base64Url.encode(utf8.encode(notes())).replaceAll('=', '');
    return '$page#game=${_lock.substring(0, 64)}&seen=$seen';
  }

  Future<void> _bind(String next) async {
    if (!_lockShape.hasMatch(next)) throw ArgumentError("a game's id is 64 lower-case hex digits, and a seat is 0 to 9");
    if (_lock != '' && _lock != next) throw StateError('this secret is for another id or seat: make a new DealSeat');
    _lock = next;
    await _save();
  }

  /// Writes go one at a time, so that an older text never lands on a newer one.
  Future<void> _save() {
    if (_stocks != null) _rounds.last = '$_hand${jsonEncode(_stocks)}}';
    final text = [_format, _secret, _lock, ..._rounds, 'end'].join('\n');
    return _saving = _saving.catchError((_) {}).then<void>((_) => _store(text));
  }
}
