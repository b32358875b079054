// An app's side of a deal proof (docs/developers/dealing.md). Copy this file. It needs Java 8 or Android API 26.

import java.security.MessageDigest
import java.security.SecureRandom
import java.util.Base64

/**
 * One player at one deal. Keep one instance, on one thread.
 * `store` must replace the saved text whole and durably before it returns, or throw.
 */
class DealSeat private constructor(private val secret: String, private val store: (String) -> Unit) {
    /** Send it when the player sits down. */
    val commitment = hex(MessageDigest.getInstance("SHA-256").digest(secret.toByteArray()))

    private var lock = "" // the id, the seat, and whether the secret is given for them
    private val rounds = mutableListOf<String>() // each as JSON
    private var hand = ""
    private var stocks: MutableList<MutableList<String>>? = null // while the last round's draws are counted
    private var afterGap = false

    /** Stores the id, and only then gives the secret. It throws for any other id or seat, for good. */
    fun lock(game: String, seat: Int): String {
        bind("$game $seat with")
        return secret
    }

    /** In place of `lock`, where the studio says that it opened the deal with this seat null. */
    fun lockWithoutSecret(game: String, seat: Int) = bind("$game $seat without")

    /**
     * A round began. `round` is the server's number, from 1, and is used only after a gap.
     * False for the hand of a round that had begun already: start no new round with it.
     */
    fun dealt(cards: List<String>, round: Int): Boolean {
        stocks = null
        val fits = cards.size <= 256 && cards.all(CARD::matches) && round in 1..100
        if (!fits) gap()
        require(fits) { "a card is 1 to 8 ASCII letters or digits, and a round is 1 to 100" }
        hand = """{"hand":${array(cards.sorted().map(::quoted))},"stocks":"""
        val earlier = rounds.getOrNull(round - 1) ?: ""
        if (earlier == "$hand[]}" || (afterGap && earlier.startsWith(hand))) return false // it was sent again
        if (afterGap && earlier == "null") {
            rounds[round - 1] = "$hand[]}"
            save()
            return false
        }
        while (afterGap && rounds.size < round - 1) rounds.add("null")
        if (rounds.size == 100) return false
        rounds.add("$hand[]}")
        if (!afterGap) stocks = mutableListOf(mutableListOf()) // the first hand after a gap may come late
        afterGap = false
        save()
        return true
    }

    /** A card left the stock, for anyone. It is null if this player did not see it. */
    fun drew(card: String?) {
        val fits = card == null || CARD.matches(card)
        if (!fits) stocks = null
        require(fits) { "a card is 1 to 8 ASCII letters or digits" }
        stocks?.last()?.takeIf { it.size < 256 }?.add(quoted(card))
        save()
    }

    /** The draws that follow are from a new stock. */
    fun reshuffled() {
        if (stocks?.size == 1000) stocks = null
        stocks?.add(mutableListOf())
        save()
    }

    /** A message may be missed or come twice, as after a lost connection. */
    fun gap() {
        stocks = null
        afterGap = true
    }

    /** The text of the file to give a verifier beside the record. */
    fun notes(): String {
        check(lock != "") { "there are no notes until lock has stored the game's id" }
        val (game, seat, given) = lock.split(" ")
        val noted = quoted(secret.takeIf { given == "with" })
        return """{"format":"fairdeal/1 seen","game":"$game","seat":$seat,"secret":$noted,"rounds":${array(rounds)}}"""
    }

    /** The link to a page such as https://tables.example/verify, with the notes in it. */
    fun link(page: String): String {
        val seen = Base64.getUrlEncoder().withoutPadding().encodeToString(notes().toByteArray())
        return "$page#game=${lock.take(64)}&seen=$seen"
    }

    private fun bind(next: String) {
        require(LOCK.matches(next)) { "a game's id is 64 lower-case hex digits, and a seat is 0 to 9" }
        check(lock == "" || lock == next) { "this secret is for another id or seat: make a new DealSeat" }
        lock = next
        save()
    }

    private fun save() {
        stocks?.let { rounds[rounds.lastIndex] = hand + array(it.map(::array)) + "}" }
        store((listOf(FORMAT, secret, lock) + rounds + "end").joinToString("\n"))
    }

    companion object {
        private const val FORMAT = "fairdeal-deal-seat-lines/1"
        private val CARD = Regex("[A-Za-z0-9]{1,8}")
        private val LOCK = Regex("[0-9a-f]{64} [0-9] (with|without)")
        private val PHRASE = Regex("""[^\p{Cc}\p{Cs}]{0,127}""")

        /** Makes and stores a new secret, for one table. The phrase becomes public for good. */
        fun create(phrase: String = "", store: (String) -> Unit): DealSeat {
            require(PHRASE.matches(phrase)) { "a phrase is up to 127 whole characters, with no control character" }
            val random = hex(ByteArray(16).also(SecureRandom()::nextBytes))
            return DealSeat(if (phrase == "") random else "$random $phrase", store).apply { save() }
        }

        /** Carries on from the text that was stored last. A restart counts as a gap. */
        fun resume(saved: String, store: (String) -> Unit): DealSeat {
            val lines = saved.split("\n")
            require(lines.size >= 4 && lines[0] == FORMAT && lines.last() == "end") { "this is not a whole saved DealSeat" }
            return DealSeat(lines[1], store).apply {
                lock = lines[2]
                rounds.addAll(lines.subList(3, lines.lastIndex))
                gap()
            }
        }

        private fun hex(bytes: ByteArray) = bytes.joinToString("") { "%02x".format(it) }

        private fun array(items: List<String>) = items.joinToString(",", "[", "]")

        private fun quoted(text: String?) = text?.let { "\"" + it.replace("\\", "\\\\").replace("\"", "\\\"") + "\"" } ?: "null"
    }
}
