//! Text from bytes, as Firefox decodes a page: by its byte-order mark, or else by chardetng's guess.

use std::collections::TryReserveError;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use super::{Format, notation, properties};

/// The detector is slow, and this many bytes of names are plenty for it.
const SAMPLE: usize = 1 << 20;

/// The text of a file, with every kind of line end as a line feed.
#[derive(Debug, Default)]
pub struct Decoded {
    /// The text.
    pub text: String,
    /// The name of the encoding that was taken, if it was a guess or some bytes did not fit it.
    pub doubtful_encoding: Option<&'static str>,
    /// Whether the bytes are no text, or are not all in this encoding's width.
    pub is_binary: bool,
}

/// Decodes a whole file. A game in SGF may name its own encoding.
///
/// ```
/// let decoded = roundel::formats::encoding::decode(b"Fr\xe9d\xe9ric\r\n")?;
/// assert_eq!(decoded.text, "Frédéric\n");
/// assert_eq!(decoded.doubtful_encoding, Some("windows-1252"));
/// # Ok::<(), std::collections::TryReserveError>(())
/// ```
pub fn decode(data: &[u8]) -> Result<Decoded, TryReserveError> {
    let mut decoded = Decoded::default();
    if let Some((encoding, mark)) = Encoding::for_bom(data) {
        decoded.push(&data[mark..], encoding)?;
        // Bytes of one width that were appended to UTF-16 would pass for Chinese.
        decoded.is_binary = encoding != UTF_8
            && (notation::has_four_squares(data) || memmem::find(data, b"GM[").is_some());
    } else if let Ok(text) = str::from_utf8(data) {
        decoded.text.try_reserve_exact(text.len())?;
        decoded.text.push_str(text);
    } else {
        let (guess, mut rest) = (guess(data), data);
        while !rest.is_empty() {
            let next = properties::find_game(&rest[1..], Format::Sgf);
            let (game, later) = rest.split_at(next.map_or(rest.len(), |at| at + 1));
            let declared = declared(game);
            if declared.is_none() && !game.is_ascii() {
                decoded.doubtful_encoding = Some(guess.name());
            }
            decoded.push(game, declared.unwrap_or(guess))?;
            rest = later;
        }
    }
    decoded.is_binary |= decoded.text.contains('\0');
    decoded.text = with_line_feeds(decoded.text);
    Ok(decoded)
}

impl Decoded {
    fn push(&mut self, data: &[u8], encoding: &'static Encoding) -> Result<(), TryReserveError> {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length(data.len());
        self.text.try_reserve(room.unwrap_or(usize::MAX))?;
        let (_, _, has_errors) = decoder.decode_to_string(data, &mut self.text, true);
        if has_errors {
            self.doubtful_encoding = Some(encoding.name());
        }
        Ok(())
    }
}

fn guess(data: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = data.split_inclusive(|&byte| byte == b'\n');
    let sample = lines.filter(|line| !line.is_ascii()).flatten().take(SAMPLE);
    detector.feed(&sample.copied().collect::<Vec<_>>(), false);
    // The sample is not said to be the end, so a file that is cut in a character is still UTF-8.
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding that a game names in `CA`, unless that is UTF-8 and the game was saved again.
fn declared(game: &[u8]) -> Option<&'static Encoding> {
    let value = &game[memmem::find(game, b"CA[")? + 3..];
    let label = value.split(|&byte| byte == b']').next()?;
    let encoding = Encoding::for_label_no_replacement(label)?.output_encoding();
    (encoding != UTF_8 || str::from_utf8(game).is_ok()).then_some(encoding)
}

/// Changes the line ends in place, since the text may be large.
pub(super) fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let (mut bytes, mut previous) = (text.into_bytes(), 0);
    bytes.retain_mut(|byte| {
        let is_second = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !is_second
    });
    String::from_utf8(bytes).expect("only ASCII has changed")
}
