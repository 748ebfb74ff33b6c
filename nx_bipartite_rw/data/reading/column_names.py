"""What people call their columns. Words that are also first names, such as Bill, stay out."""

import re

WORDS = """
source target from to src dst node vertex id name label user item who what person member actor
author paper article journal doc document word keyword term tag topic group event film movie title
country product commodity exporter importer reporter partner customer order basket plant pollinator
visitor host parasite predator prey species site gene protein drug disease student course school
employee project company firm director board legislator voter player team artist song book ego alter
row col column left right sender receiver count value rating weight type category date time year
autor autorin nutzer kunde produkt artikel pflanze tier firma mitglied gruppe verein quelle ziel
auteur utilisateur client produit plante insecte espèce personne entreprise membre groupe cible
usuario cliente producto artículo planta especie persona empresa miembro grupo origen destino
usuário produto artigo espécie pessoa autore utente prodotto pianta specie gruppo gebruiker soort
автор статья пользователь товар источник 作者 论文 用户 商品 著者 論文 ユーザー 저자 논문 사용자
"""
WORD = rf"({'|'.join(WORDS.split())})s?"
# "Plant species" and "Store ID" name columns, but "Reading Group" may be an id.
COLUMN_NAME = re.compile(rf"(.*[_.-]|({WORD} )+)?{WORD}(_?id)?\d?|.* (id|name|code)s?", re.I)
PAIR_OF_NAMES = re.compile(r"a,b|i,j|u,[ivx]|x,y|(\D+)1,\1[2]", re.IGNORECASE)
AMOUNT = re.compile(r"count|n|freq|value|rating|score|amount|quantity", re.IGNORECASE)
