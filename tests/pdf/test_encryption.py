"""/Crypt filters (ISO 32000-1, 7.4.10), and strings in an encrypted stream's dictionary (7.6.1)."""

import zlib
from hashlib import md5
from io import BytesIO

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from pdfminer import high_level
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler

from pdfminer_differences import extract_text, patch
from tests.support.builder import Stream, build_pdf, build_standard_font, wrap_cmap

CONTENT = b"BT /F 10 Tf 10 100 Td (abc) Tj ET"
FORM = "/Subtype/Form/BBox[0 0 999 999]"
PADDING = PDFStandardSecurityHandler.PASSWORD_PADDING
OWNER, PERMISSIONS, FILE_ID = bytes(32), -4, b"id"


def compute_file_key():
    """Algorithm 2, for revision 4 and the empty password."""
    key = PADDING + OWNER + PERMISSIONS.to_bytes(4, "little", signed=True) + FILE_ID
    for _ in range(51):
        key = md5(key).digest()
    return key


def build_encryption_dictionary():
    user = md5(PADDING + FILE_ID).digest()
    for index in range(20):  # algorithm 5
        user = Arcfour(bytes(byte ^ index for byte in compute_file_key())).encrypt(user)
    return (
        f"<</Filter/Standard/V 4/R 4/P {PERMISSIONS}/O<{OWNER.hex()}>/U<{user.hex() * 2}>"
        "/CF<</StdCF<</CFM/AESV2>>/Other<</CFM/V2>>>>/StmF/StdCF/StrF/StdCF>>"
    )


def encrypt_data(data, number, crypt_filter="StdCF", generation=0):
    """Algorithm 1."""
    seed = compute_file_key() + number.to_bytes(3, "little") + generation.to_bytes(2, "little")
    if crypt_filter == "Identity":
        return data
    if crypt_filter == "Other":
        return Arcfour(md5(seed).digest()).encrypt(data)
    padding = 16 - len(data) % 16
    cipher = Cipher(algorithms.AES(md5(seed + b"sAlT").digest()), modes.CBC(bytes(16)))
    return bytes(16) + cipher.encryptor().update(data + bytes([padding]) * padding)


def build_encrypted_pdf(form, to_unicode=None):
    """A page that draws `form`, which is object 6. `to_unicode` is object 8."""
    data = build_pdf(
        encrypt_data(b"/X Do", 4).decode("latin-1"),
        build_standard_font("Courier", "/ToUnicode 8 0 R" if to_unicode else ""),
        form,
        build_encryption_dictionary(),
        to_unicode or "null",
        resources="/XObject<</X 6 0 R>>",
    )
    return data.replace(b"/Root 1 0 R", b"/Root 1 0 R/Encrypt 7 0 R/ID[(id)(id)]")


def assert_text(data, expected):
    assert extract_text(BytesIO(data)).strip() == expected
    assert extract_text(BytesIO(data), caching=False).strip() == expected
    with patch():
        assert high_level.extract_text(BytesIO(data)).strip() == expected


@pytest.mark.parametrize(
    ("entries", "data"),
    [
        ("/Filter/Crypt", CONTENT),
        ("/Filter 7 0 R", zlib.compress(CONTENT)),
        ("/Filter[/Crypt/FlateDecode]/DecodeParms[<</Name/Identity>>]", zlib.compress(CONTENT)),
        (
            "/Filter[/Crypt/FlateDecode]"
            f"/DecodeParms[null<</Predictor 12/Columns {len(CONTENT)}>>]",
            zlib.compress(b"\0" + CONTENT),
        ),
    ],
)
def test_a_crypt_filter_in_an_unencrypted_file(entries, data):
    objects = Stream(data, FORM + entries), "[/Crypt/FlateDecode]"
    document = build_pdf(
        "/X Do", build_standard_font("Courier"), *objects, resources="/XObject<</X 6 0 R>>"
    )
    assert_text(document, "abc")
    assert extract_text(BytesIO(document), mode="strict").strip() == "abc"


@pytest.mark.parametrize(
    ("parameters", "crypt_filter"),
    [
        ("", "Identity"),
        ("/DecodeParms<</Name/Identity>>", "Identity"),
        ("/DecodeParms<</Name/StdCF>>", "StdCF"),
        ("/DecodeParms[<</Name/Other>>]", "Other"),
        ("/DecodeParms<</Name/Undefined>>", "StdCF"),
    ],
)
def test_a_crypt_filter_selects_the_cipher_of_content_and_cmaps(parameters, crypt_filter):
    entries = f"/Filter/Crypt{parameters}"
    form = Stream(encrypt_data(CONTENT, 6, crypt_filter), FORM + entries)
    mapping = wrap_cmap("1 beginbfchar <61> <00e4> endbfchar")
    to_unicode = Stream(encrypt_data(mapping, 8, crypt_filter), entries)
    assert_text(build_encrypted_pdf(form, to_unicode), "äbc")


@pytest.mark.parametrize("generation", [0, 3])
def test_strings_in_a_stream_dictionary_are_decrypted(generation):
    actual_text = encrypt_data(b"xyz", 6, generation=generation).hex()
    resources = f"/Resources<</Font<</F 5 0 R>>/Properties<</M<</ActualText<{actual_text}>>>>>>>"
    content = encrypt_data(b"/Span/M BDC %s EMC" % CONTENT, 6, generation=generation)
    data = build_encrypted_pdf(Stream(content, FORM + resources))
    offset = data.index(b"6 0 obj")
    data = data.replace(b"%010d 00000" % offset, b"%010d %05d" % (offset, generation))
    assert_text(data.replace(b"6 0 obj", b"6 %d obj" % generation), "xyz")


def test_stream_with_a_plaintext_string_is_still_read():
    assert_text(build_encrypted_pdf(Stream(encrypt_data(CONTENT, 6), FORM + "/Name(short)")), "abc")


@pytest.mark.may_warn("content stream")
def test_self_referential_filter_affects_only_its_stream():
    form = Stream(b"", FORM + "/Filter[6 0 R 6 0 R]")
    content = CONTENT.decode() + " /X Do"
    assert_text(
        build_pdf(content, build_standard_font("Courier"), form, resources="/XObject<</X 6 0 R>>"),
        "abc",
    )
