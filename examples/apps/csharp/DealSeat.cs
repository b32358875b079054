// An app's side of a deal proof (docs/developers/dealing.md). Copy this file. It needs C# 8 and .NET Standard 2.1.

#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

/// <summary>
/// One player at one deal. Keep one instance, on one thread.
/// <c>store</c> must replace the saved text whole and durably before it returns, or throw.
/// </summary>
public sealed class DealSeat
{
    const string Format = "fairdeal-deal-seat-lines/1";
    static readonly Regex Card = new Regex(@"^[A-Za-z0-9]{1,8}\z");
    static readonly Regex LockShape = new Regex(@"^[0-9a-f]{64} [0-9] (with|without)\z");
    static readonly Regex Phrase = new Regex(@"^([^\p{Cc}\p{Cs}]|[\uD800-\uDBFF][\uDC00-\uDFFF]){0,127}\z");

    readonly string secret;
    readonly Action<string> store;
    readonly List<string> rounds = new List<string>(); // each as JSON
    string locked = ""; // the id, the seat, and whether the secret is given for them
    string hand = "";
    List<List<string>>? stocks; // while the last round's draws are counted
    bool afterGap;

    DealSeat(string secret, Action<string> store) => (this.secret, this.store) = (secret, store);

    /// <summary>Makes and stores a new secret, for one table. The phrase becomes public for good.</summary>
    public static DealSeat Create(Action<string> store, string phrase = "")
    {
        if (!Phrase.IsMatch(phrase)) throw new ArgumentException("a phrase is up to 127 whole characters, with no control character");
        var random = new byte[16];
        RandomNumberGenerator.Fill(random);
        var seat = new DealSeat(phrase == "" ? Hex(random) : $"{Hex(random)} {phrase}", store);
        seat.Save();
        return seat;
    }

    /// <summary>Carries on from the text that was stored last. A restart counts as a gap.</summary>
    public static DealSeat Resume(string saved, Action<string> store)
    {
        var lines = saved.Split('\n');
        if (lines.Length < 4 || lines[0] != Format || lines.Last() != "end") throw new FormatException("this is not a whole saved DealSeat");
        var seat = new DealSeat(lines[1], store) { locked = lines[2], afterGap = true };
        seat.rounds.AddRange(lines.Skip(3).SkipLast(1));
        return seat;
    }

    /// <summary>Send it when the player sits down.</summary>
    public string Commitment
    {
        get
        {
            using var sha256 = SHA256.Create();
            return Hex(sha256.ComputeHash(Encoding.UTF8.GetBytes(secret)));
        }
    }

    /// <summary>Stores the id, and only then gives the secret. It throws for any other id or seat, for good.</summary>
    public string Lock(string game, int seat)
    {
        Bind($"{game} {seat} with");
        return secret;
    }

    /// <summary>In place of Lock, where the studio says that it opened the deal with this seat null.</summary>
    public void LockWithoutSecret(string game, int seat) => Bind($"{game} {seat} without");

    /// <summary>A round began. <c>round</c> is the server's number, from 1, and is used only after a gap.</summary>
    /// <returns>False for the hand of a round that had begun already: start no new round with it.</returns>
    public bool Dealt(IReadOnlyCollection<string> cards, int round)
    {
        stocks = null;
        if (cards.Count > 256 || !cards.All(card => Card.IsMatch(card ?? "")) || round < 1 || round > 100)
        {
            Gap();
            throw new ArgumentException("a card is 1 to 8 ASCII letters or digits, and a round is 1 to 100");
        }
        hand = "{\"hand\":" + Array(cards.OrderBy(card => card, StringComparer.Ordinal).Select(Quoted)) + ",\"stocks\":";
        var earlier = rounds.ElementAtOrDefault(round - 1) ?? "";
        if (earlier == hand + "[]}" || (afterGap && earlier.StartsWith(hand, StringComparison.Ordinal))) return false; // it was sent again
        if (afterGap && earlier == "null")
        {
            rounds[round - 1] = hand + "[]}";
            Save();
            return false;
        }
        while (afterGap && rounds.Count < round - 1) rounds.Add("null");
        if (rounds.Count == 100) return false;
        rounds.Add(hand + "[]}");
        if (!afterGap) stocks = new List<List<string>> { new List<string>() }; // the first hand after a gap may come late
        afterGap = false;
        Save();
        return true;
    }

    /// <summary>A card left the stock, for anyone. It is null if this player did not see it.</summary>
    public void Drew(string? card)
    {
        if (card != null && !Card.IsMatch(card))
        {
            stocks = null;
            throw new ArgumentException("a card is 1 to 8 ASCII letters or digits");
        }
        if (stocks?.Last().Count < 256) stocks.Last().Add(Quoted(card));
        Save();
    }

    /// <summary>The draws that follow are from a new stock.</summary>
    public void Reshuffled()
    {
        if (stocks?.Count == 1000) stocks = null;
        stocks?.Add(new List<string>());
        Save();
    }

    /// <summary>A message may be missed or come twice, as after a lost connection.</summary>
    public void Gap() => (stocks, afterGap) = (null, true);

    /// <summary>The text of the file to give a verifier beside the record.</summary>
    public string Notes()
    {
        if (locked == "") throw new InvalidOperationException("there are no notes until Lock has stored the game's id");
        var parts = locked.Split(' ');
        var noted = Quoted(parts[2] == "with" ? secret : null);
        return $"{{\"format\":\"fairdeal/1 seen\",\"game\":\"{parts[0]}\",\"seat\":{parts[1]},\"secret\":{noted},\"rounds\":{Array(rounds)}}}";
    }

    /// <summary>The link to a page such as https://tables.example/verify, with the notes in it.</summary>
    public string Link(string page)
    {
        var seen = Convert.ToBase64String(Encoding.UTF8.GetBytes(Notes())).Replace('+', '-').Replace('/', '_').TrimEnd('=');
        return $"{page}#game={locked.Substring(0, 64)}&seen={seen}";
    }

    void Bind(string next)
    {
        if (!LockShape.IsMatch(next)) throw new ArgumentException("a game's id is 64 lower-case hex digits, and a seat is 0 to 9");
        if (locked != "" && locked != next) throw new InvalidOperationException("this secret is for another id or seat: make a new DealSeat");
        locked = next;
        Save();
    }

    void Save()
    {
        if (stocks != null) rounds[rounds.Count - 1] = hand + Array(stocks.Select(Array)) + "}";
        store(string.Join("\n", new[] { Format, secret, locked }.Concat(rounds).Append("end")));
    }

    static string Hex(byte[] bytes) => string.Concat(bytes.Select(value => value.ToString("x2")));

    static string Array(IEnumerable<string> items) => "[" + string.Join(",", items) + "]";

    static string Quoted(string? text) => text == null ? "null" : "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
}
